# Draws each spec that it reads with `draw` from the script named first, as process.py describes.
arguments <- commandArgs(trailingOnly = TRUE)
source(arguments[1])

shown <- function(spec, values, digits = spec$decimals) {
  numbers <- formatC(abs(values), format = "f", digits = digits, big.mark = ",")
  paste0(ifelse(values < 0 & !spec$unsigned, "-", ""), spec$prefix, numbers, spec$suffix)
}

ticks_shown <- function(spec, values) {
  numbers <- format(abs(values), big.mark = ",", trim = TRUE, scientific = FALSE)
  paste0(ifelse(values < 0 & !spec$unsigned, "-", ""), spec$prefix, numbers, spec$suffix)
}

or_null <- function(text) if (nzchar(text)) text

requests <- file("stdin", "r")
while (length(request <- readLines(requests, 1))) {
  spec <- eval(parse(text = request))
  svglite::svglite(
    file.path(arguments[2], "chart.svg"), spec$width / 72, spec$height / 72,
    fix_text_size = FALSE, system_fonts = list(sans = spec$font)
  )
  answer <- tryCatch({
    suppressMessages(suppressWarnings(draw(spec)))
    "ok"
  }, error = function(error) gsub("\n", " ", conditionMessage(error)))
  dev.off()
  cat(answer, "\n")
  flush(stdout())
}
