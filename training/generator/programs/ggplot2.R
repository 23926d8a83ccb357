# A spec in ggplot2. Signposts go before each series' marks and into each cell of the layout.
library(ggplot2)
library(grid)

signpost <- function(...) textGrob(paste0("@@", paste(...)), gp = gpar(col = "black", fontsize = 1))
posted <- function(grob, ...) grobTree(signpost(...), grob, signpost(""))

long_table <- function(spec) {
  table <- do.call(rbind, lapply(seq_along(spec$panels), function(p) {
    do.call(rbind, lapply(seq_along(spec$panels[[p]]$series), function(i) {
      series <- spec$panels[[p]]$series[[i]]
      at <- seq_along(series$values)
      data.frame(
        panel = spec$panels[[p]]$name, mark = series$mark, index = i - 1, at = at,
        x = if (length(series$xs)) series$xs else at, value = series$values,
        error = if (length(series$errors)) series$errors else 0
      )
    }))
  }))
  by_category <- spec$kind == "pie" || spec$varied
  table$name <- factor(spec$names[if (by_category) table$at else table$index + 1], spec$names)
  table$panel <- factor(table$panel, unique(table$panel))
  if (spec$kind == "pie") table$index <- table$at - 1
  if (length(spec$categories)) table$x <- factor(spec$categories[table$at], spec$categories)
  if (spec$axis == "dates") table$x <- as.Date(table$x, origin = "1970-01-01")
  table
}

# Has a layer draw its series one by one, each behind a signpost.
as_part <- function(part, layer) {
  whole <- layer$draw_geom
  layer$draw_geom <- function(self, data, layout) {
    pieces <- lapply(split(data, data$index), function(rows) {
      lapply(whole(rows, layout), posted, part, rows$index[1])
    })
    do.call(Map, c(list(grobTree), unname(pieces)))
  }
  layer
}

bar_layers <- function(spec, table) {
  look <- spec$look
  width <- if (spec$histogram) diff(table$x[1:2]) else look$bar_width
  beside <- position_dodge(width)
  place <- if (spec$stacked) position_stack(reverse = look$reverse) else beside
  plain <- list(fill = look$colour)[!spec$coloured]
  table$label <- shown(spec, table$value)
  list(
    as_part("bar", do.call(geom_col, c(plain, list(
      data = table, position = if (spec$histogram) "identity" else place, width = width,
      colour = if (nzchar(look$edge)) look$edge else NA, linewidth = 0.3
    )))),
    if (any(table$error > 0)) geom_errorbar(
      aes(ymin = value - error, ymax = value + error), position = beside, width = width / 4
    ),
    if (spec$printed) as_part("value_label", geom_text(
      aes(label = label), table, size = 3.2,
      position = if (spec$stacked) position_stack(0.5, look$reverse) else beside,
      hjust = if (spec$lying && !spec$stacked) -0.15 else 0.5,
      vjust = if (spec$lying || spec$stacked) 0.5 else -0.4
    ))
  )
}

line_layers <- function(spec, table) {
  look <- spec$look
  plain <- list(colour = look$colour)[!spec$coloured]
  colours <- if (spec$coloured) aes(colour = name)
  ends <- table[table$at == max(table$at), ]
  dots <- function() {
    mapping <- if (spec$coloured && look$shapes) aes(colour = name, shape = name) else colours
    as_part("point", do.call(geom_point, c(plain, list(
      mapping, table, size = look$dot, alpha = look$alpha
    ))))
  }
  list(
    if (spec$kind != "scatter") as_part("line", do.call(geom_line, c(plain, list(
      if (spec$coloured && look$dashes) aes(colour = name, linetype = name) else colours,
      table, linewidth = look$line
    )))),
    if (spec$trend) as_part("decoration", geom_smooth(
      colours, table, method = "lm", formula = y ~ x, se = look$band, fill = "grey60",
      show.legend = FALSE
    )),
    if (spec$kind == "scatter" || spec$markers) dots(),
    if (spec$printed) as_part("value_label", geom_text(
      aes(label = shown(spec, value)), table, vjust = -0.9, size = 3.2
    )),
    if (spec$legend == "direct") as_part("series_label", geom_text(
      aes(label = name, colour = name), ends, hjust = -0.1, size = 3.5
    ))
  )
}

box_layers <- function(spec, table) {
  boxes <- do.call(c, lapply(spec$panels, function(panel) {
    do.call(c, lapply(panel$series, function(series) series$boxes))
  }))
  table[c("low", "q1", "q2", "q3", "high")] <- t(sapply(boxes, head, 5))
  table$outliers <- lapply(boxes, tail, -5)
  as_part("box", do.call(geom_boxplot, c(list(fill = "white")[!spec$coloured], list(
    aes(
      y = NULL, ymin = low, lower = q1, middle = q2, upper = q3, ymax = high, outliers = outliers,
      group = interaction(at, index)
    ),
    table, stat = "identity", width = spec$look$bar_width * 0.8
  ))))
}

pie_layers <- function(spec, table) {
  table$end <- cumsum(table$value)
  table$middle <- table$end - table$value / 2
  outer <- spec$legend == "direct"
  values <- if (spec$printed) shown(spec, table$value)
  table$label <- if (outer) trimws(paste(table$name, values, sep = "\n")) else if (spec$printed) values
  list(
    as_part("slice", geom_rect(
      aes(x = NULL, y = NULL, xmin = spec$hole, xmax = 1, ymin = end - value, ymax = end), table,
      colour = if (nzchar(spec$look$edge)) spec$look$edge else NA
    )),
    if (outer || spec$printed) as_part(if (outer) "slice_label" else "value_label", geom_text(
      aes(x = if (outer) 1.35 else max(0.68, (1 + spec$hole) / 2), y = middle, label = label, index = 0),
      table, size = 3.5, lineheight = 1
    )),
    scale_x_continuous(limits = c(0, if (outer) 1.35 else 1)), coord_polar("y", clip = "off")
  )
}

colour_scales <- function(spec) {
  both <- c("fill", if (!spec$mixed) "colour")
  switch(spec$look$palette,
    hue = NULL,
    grey = scale_colour_grey(aesthetics = both, end = 0.7),
    viridis = scale_colour_viridis_d(aesthetics = both, end = 0.95),
    own = scale_colour_manual(values = spec$look$colours, aesthetics = both),
    scale_colour_brewer(palette = spec$look$palette, aesthetics = both)
  )
}

axes <- function(spec) {
  look <- spec$look
  labels <- waiver()
  if (nzchar(paste0(spec$prefix, spec$suffix)) || spec$unsigned || look$commas) {
    labels <- function(values) ticks_shown(spec, values)
  }
  room <- if (spec$printed) 0.1 else 0.05
  grounded <- look$grounded && spec$kind %in% c("bar", "area")
  expand <- expansion(c(if (grounded) 0 else room, room))
  count <- length(spec$categories)
  step <- if (spec$axis == "periods" && spec$turn > 0 && look$thinned) ceiling(count / 6 * spec$columns) else 1
  wider <- if (spec$legend == "direct") expansion(c(0.05, 0.1 + 0.02 * max(nchar(spec$names)))) else waiver()
  list(
    scale_y_continuous(labels = labels, expand = expand, trans = if (spec$log) "log10" else "identity"),
    if (count) scale_x_discrete(
      limits = if (spec$lying && look$reverse) rev(spec$categories) else spec$categories,
      breaks = spec$categories[seq(1, count, step)], expand = wider
    ) else if (spec$axis == "dates") scale_x_date(expand = wider) else scale_x_continuous(expand = wider),
    if (spec$lying) coord_flip(),
    if (spec$turn > 0 && step == 1) theme(axis.text.x = element_text(
      angle = spec$turn, hjust = 1, vjust = if (spec$turn == 90) 0.5 else 1
    )),
    if (length(spec$panels) > 1) facet_wrap(~panel, ncol = spec$columns, scales = look$scales)
  )
}

chart <- function(spec) {
  table <- long_table(spec)
  look <- spec$look
  spec$coloured <- spec$legend != "none" || spec$varied
  spec$mixed <- length(unique(table$mark)) > 1
  marked <- function(mark) table[table$mark %in% mark, ]
  filled <- spec$coloured && !spec$kind %in% c("line", "scatter")
  layers <- switch(spec$kind,
    bar = list(bar_layers(spec, marked("bar")), if (spec$mixed) {
      line_layers(spec, marked("line"))
    }),
    area = as_part("area", do.call(geom_area, c(list(fill = look$colour)[!filled], list(
      stat = "identity", position = position_stack(reverse = look$reverse), alpha = look$alpha
    )))),
    box = box_layers(spec, table),
    pie = pie_layers(spec, table),
    line_layers(spec, table)
  )
  layers <- unlist(list(layers), recursive = TRUE)
  for (layer in layers) {
    if (filled && inherits(layer, "Layer") && inherits(layer$geom, c("GeomRect", "GeomArea", "GeomBoxplot"))) {
      layer$mapping <- modifyList(aes(fill = name), as.list(layer$mapping), keep.null = TRUE)
    }
  }
  title <- or_null(spec$legend_title)
  place <- switch(spec$legend, inside = look$corner, direct = "none", spec$legend)
  ggplot(table, aes(x, value, group = index, index = index)) + layers + colour_scales(spec) +
    (if (spec$mixed) scale_colour_manual(values = "black")) +
    labs(
      title = or_null(spec$title), subtitle = or_null(spec$subtitle), caption = or_null(spec$note),
      x = or_null(spec$along_title), y = or_null(spec$value_title),
      fill = title, colour = if (!spec$mixed) title, shape = title, linetype = title
    ) +
    get(paste0("theme_", if (spec$kind == "pie") "void" else look$theme))(base_size = look$size) +
    theme(legend.position = place, plot.title = element_text(hjust = look$title_at, face = look$face)) +
    theme(plot.margin = margin(6, 14, 6, 6)) +
    (if (spec$legend == "inside") theme(legend.justification = look$corner)) +
    (if (spec$kind != "pie") axes(spec))
}

# What each cell of ggplot2's layout holds, by the start of its name.
PARTS <- c(
  "axis-[bt]" = "axis 0", "axis-[lr]" = "axis 1", "[xy]lab" = "axis_title", "title" = "title",
  "subtitle" = "other", "caption" = "other", "key-.*-[0-9]$" = "key", "label" = "legend_entry"
)

with_signposts <- function(layout, in_legend = FALSE) {
  for (i in seq_along(layout$grobs)) {
    name <- layout$layout$name[i]
    grob <- layout$grobs[[i]]
    part <- PARTS[vapply(paste0("^", names(PARTS)), grepl, TRUE, name)]
    if (inherits(grob, "zeroGrob")) next
    layout$grobs[[i]] <- if (startsWith(name, "guide") && inherits(grob, "gtable")) {
      with_signposts(grob, TRUE)
    } else if (startsWith(name, "panel")) {
      grobTree(posted(rectGrob(gp = gpar(col = "#00000001", fill = NA)), "plot"), grob)
    } else if (startsWith(name, "strip")) {
      posted(grob, "strip")
    } else if (length(part)) {
      posted(grob, if (in_legend && name == "title") "other" else part[1])
    } else {
      grob
    }
  }
  layout
}

draw <- function(spec) grid.draw(with_signposts(ggplotGrob(chart(spec))))
