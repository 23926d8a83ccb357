"""Better charts from a figure's table, as Vega-Lite specifications."""
