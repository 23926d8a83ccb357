# A spec in base graphics, with a signpost before each part.
signpost <- function(...) text(grconvertX(0.5, "ndc"), grconvertY(0.5, "ndc"), paste0("@@", paste(...)), xpd = NA)

as_part <- function(drawing, ...) {
  signpost(...)
  force(drawing)
  signpost("")
}

colours_of <- function(spec) {
  count <- length(spec$names)
  if (count == 1) return(spec$look$colour)
  switch(spec$look$palette,
    black = rep("black", count),
    grey = grey.colors(count),
    rainbow = rainbow(count),
    rep_len(palette.colors(NULL, spec$look$palette)[-1], count)
  )
}

dashes_of <- function(spec) {
  if (spec$look$dashes || spec$look$palette == "black") rep_len(1:6, 7) else rep(1, 7)
}

# Sets up a panel for positions `along` the categories, with room for `values` and a legend.
open_panel <- function(spec, along, values) {
  reach <- range(values)
  if (!spec$log) reach[2] <- reach[2] + diff(reach) * (0.35 * (spec$legend == "inside") + 0.1 * spec$printed)
  limits <- list(range(along), reach)[if (spec$lying) 2:1 else 1:2]
  styles <- c("r", if (spec$kind == "bar" && !spec$histogram) "i" else "r")[if (spec$lying) 2:1 else 1:2]
  plot.new()
  plot.window(limits[[1]], limits[[2]], if (spec$log) "y" else "", xaxs = styles[1], yaxs = styles[2])
  as_part(box(col = "#00000001", bty = "o"), "plot")
  if (spec$look$grid) grid()
}

draw_axes <- function(spec, centres, name) {
  along <- 1 + spec$lying
  turned <- if (spec$lying) 1 else if (spec$turn > 0 && spec$axis == "names") 2 else 0
  as_part(if (length(spec$categories)) {
    hanging <- turned == 0 && any(grepl("\n", spec$categories))
    axis(
      along, centres, spec$categories, tick = spec$kind != "bar", las = turned, gap.axis = 0.1,
      padj = if (hanging) 1 else NA, mgp = c(3, if (hanging) 0.1 else 1, 0)
    )
  } else if (spec$axis == "dates") {
    axis.Date(1, as.Date(par("usr")[1:2], origin = "1970-01-01"))
  } else {
    axis(1)
  }, "axis", along - 1)
  ticks <- axTicks(3 - along)
  labels <- if (spec$unsigned || nzchar(paste0(spec$prefix, spec$suffix))) ticks_shown(spec, ticks) else TRUE
  as_part(axis(3 - along, ticks, labels), "axis", 2 - along)
  if (spec$kind != "bar") box()
  titles <- c(spec$along_title, spec$value_title)[if (spec$lying) 2:1 else 1:2]
  for (side in 1:2) as_part(mtext(titles[side], side, par("mar")[side] - 1.8 - grepl("\n", titles[side]), las = 0, cex = par("cex")), "axis_title")
  as_part(title(name), "title")
}

# Calls `drawing` with its two pairs of coordinates in the order that the chart's direction needs.
oriented <- function(spec, drawing, along0, value0, along1, value1, ...) {
  if (spec$lying) drawing(value0, along0, value1, along1, ...) else drawing(along0, value0, along1, value1, ...)
}

draw_bars <- function(spec, panel) {
  bars <- Filter(function(series) series$mark == "bar", panel$series)
  table <- do.call(rbind, lapply(bars, `[[`, "values"))
  tops <- if (spec$stacked) {
    matrix(apply(table, 2, function(v) ifelse(v > 0, cumsum(pmax(v, 0)), cumsum(pmin(v, 0)))), nrow(table))
  } else table
  places <- barplot(table, beside = !spec$stacked, space = if (nrow(table) == 1) c(0, 0.2), plot = FALSE)
  places <- matrix(places, nrow(table), ncol(table), byrow = spec$stacked)
  half <- 0.5
  if (spec$histogram) {
    places <- rbind(bars[[1]]$xs)
    half <- diff(places[1:2]) / 2
  }
  line <- Find(function(series) series$mark == "line", panel$series)
  errors <- unlist(lapply(bars, function(series) series$values + series$errors))
  open_panel(spec, c(places - half, places + half), c(0, tops * 1.04, errors * 1.04, if (!isTRUE(line$second)) line$values * 1.04))
  for (i in seq_along(bars)) {
    at <- places[i, ]
    fill <- if (spec$varied) colours_of(spec) else colours_of(spec)[i]
    as_part(oriented(spec, rect, at - half, tops[i, ] - table[i, ], at + half, tops[i, ], col = fill), "bar", i - 1)
    error <- bars[[i]]$errors
    if (length(error)) oriented(spec, arrows, at, tops[i, ] - error, at, tops[i, ] + error, angle = 90, code = 3, length = 0.04)
  }
  for (i in seq_along(bars)[spec$printed]) {
    point <- list(places[i, ], tops[i, ] - spec$stacked * table[i, ] / 2)[if (spec$lying) 2:1 else 1:2]
    side <- if (!spec$stacked) ifelse(table[i, ] < 0, 1, 3) + spec$lying
    as_part(text(point[[1]], point[[2]], shown(spec, table[i, ]), pos = side, cex = 0.8, xpd = NA), "value_label", i - 1)
  }
  draw_axes(spec, colMeans(places), panel$name)
  if (is.null(line)) return()
  if (line$second) {
    plot.window(par("usr")[1:2], c(0, max(line$values) * 1.4), xaxs = "i", yaxs = "i")
    as_part(axis(4), "axis", 1)
    as_part(mtext(spec$second_title, 4, 3, las = 0), "axis_title")
  }
  draw_line(spec, colMeans(places), line, length(panel$series))
}

draw_line <- function(spec, xs, series, i) {
  colour <- colours_of(spec)[i]
  if (series$mark == "line") {
    as_part(lines(xs, series$values, col = colour, lwd = spec$look$line, lty = dashes_of(spec)[i]), "line", i - 1)
  }
  if (series$mark == "point" || spec$markers) {
    as_part(points(xs, series$values, col = colour, pch = spec$look$symbols[i]), "point", i - 1)
  }
  if (spec$trend) as_part(lines(xs[order(xs)], fitted(lm(series$values ~ xs))[order(xs)], col = colour), "decoration")
  if (spec$printed) {
    as_part(text(xs, series$values, shown(spec, series$values), pos = 3, cex = 0.8, xpd = NA), "value_label", i - 1)
  }
}

draw_series <- function(spec, panel) {
  xs <- lapply(panel$series, function(series) if (length(series$xs)) series$xs else seq_along(series$values))
  values <- lapply(panel$series, `[[`, "values")
  if (spec$kind == "area") values <- Reduce(`+`, values, 0 * values[[1]], accumulate = TRUE)
  open_panel(spec, unlist(xs), unlist(values))
  for (i in seq_along(panel$series)) {
    if (spec$kind == "area") {
      as_part(polygon(c(xs[[i]], rev(xs[[i]])), c(values[[i + 1]], rev(values[[i]])), col = colours_of(spec)[i]), "area", i - 1)
    } else {
      draw_line(spec, xs[[i]], panel$series[[i]], i)
    }
  }
  draw_axes(spec, xs[[1]], panel$name)
}

draw_boxes <- function(spec, panel) {
  count <- length(panel$series)
  centres <- seq_along(spec$categories)
  open_panel(spec, range(centres) + c(-0.5, 0.5), unlist(lapply(panel$series, `[[`, "boxes")))
  for (i in seq_len(count)) {
    boxes <- panel$series[[i]]$boxes
    strays <- lapply(boxes, tail, -5)
    numbers <- list(stats = sapply(boxes, head, 5), n = centres, out = unlist(strays), group = rep(centres, lengths(strays)))
    as_part(bxp(
      numbers, add = TRUE, axes = FALSE, at = centres + (i - (count + 1) / 2) * 0.85 / count,
      boxwex = 0.75 / count, horizontal = spec$lying, boxfill = if (spec$varied) colours_of(spec) else colours_of(spec)[i]
    ), "box", i - 1)
  }
  draw_axes(spec, centres, panel$name)
}

# `pie` draws a slice, its leader and its label in turn, so the signposts go into those calls.
draw_pie <- function(spec, panel) {
  values <- panel$series[[1]]$values
  named <- spec$legend == "direct"
  labels <- trimws(paste(if (named) spec$categories else "", if (spec$printed) shown(spec, values) else character(length(values))))
  slice <- -1
  signposted <- pie
  environment(signposted) <- list2env(list(
    polygon = function(...) as_part(polygon(...), "slice", slice <<- slice + 1),
    lines = function(...) as_part(lines(...), "leader"),
    text = function(...) as_part(text(...), if (named) "slice_label" else "value_label")
  ))
  signposted(values, labels, col = colours_of(spec), clockwise = spec$look$upright)
}

draw_legend <- function(spec) {
  look <- spec$look
  marks <- rep_len(sapply(spec$panels[[1]]$series, `[[`, "mark"), length(spec$names))
  filled <- !marks %in% c("line", "point")
  if (spec$legend != "inside") {
    par(fig = c(0, 1, 0, 1), oma = rep(0, 4), mar = rep(0.3, 4), new = TRUE)
    plot.new()
  }
  keys <- list(
    if (spec$legend == "inside") look$corner else spec$legend, legend = spec$names,
    horiz = spec$legend %in% c("top", "bottom"), col = colours_of(spec), bty = "n", inset = 0.01
  )
  if (any(filled)) keys <- c(keys, list(fill = ifelse(filled, colours_of(spec), NA), border = ifelse(filled, "black", NA)))
  if (any(marks == "line")) keys <- c(keys, list(lty = ifelse(filled, NA, dashes_of(spec)), lwd = look$line))
  if (spec$markers || spec$kind == "scatter") keys$pch <- ifelse(filled, NA, look$symbols)
  if (look$boxed) with(do.call(legend, c(keys, plot = FALSE))$rect, rect(left, top - h, left + w, top))
  as_part(do.call(legend, keys), "legend")
}

draw <- function(spec) {
  par(mfrow = c(ceiling(length(spec$panels) / spec$columns), spec$columns))
  par(ps = spec$look$size, cex = if (length(spec$panels) > 1) 0.85 else 1, mex = 0.85)
  in_lines <- function(texts) max(0, strwidth(texts, "inches")) / par("csi") / 0.85
  lone <- length(spec$panels) == 1
  labels <- 2.5 + in_lines(spec$categories)
  margins <- c(
    if (spec$turn > 0 && spec$axis == "names") labels + 1 else 3.8 + max(1, lengths(strsplit(as.character(spec$categories), "\n"))) ^ !spec$lying,
    if (spec$lying) labels + 1 else 5 + 1.5 * spec$look$upright + grepl("\n", spec$value_title),
    if (lone) 1.5 else 2.5,
    if (nzchar(spec$second_title)) 5 else 3
  )
  heading <- if (nzchar(spec$title)) 1 + 1.5 * lengths(strsplit(spec$title, "\n")) else 0
  outer <- c(2.5 * (spec$legend == "bottom"), 0, heading + 2.5 * (spec$legend == "top"), (spec$legend == "right") * (in_lines(spec$names) + 4))
  par(mar = if (spec$kind == "pie") rep(1, 4) else margins, oma = outer, las = as.numeric(spec$look$upright), bty = spec$look$frame)
  drawing <- switch(spec$kind, bar = draw_bars, box = draw_boxes, pie = draw_pie, draw_series)
  for (panel in spec$panels) drawing(spec, panel)
  as_part(mtext(spec$title, outer = TRUE, font = 2, cex = 1.2, las = 0), "title")
  if (spec$keyed) draw_legend(spec)
}
