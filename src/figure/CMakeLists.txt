target_sources(spherule_core PRIVATE
  framing.c outline.c view.c
  categories.c columns.c frames.c grouping.c number_text.c public_reader.c
  condition.c selection.c sizing.c spacing.c
  coloring.c legend.c paint.c palette.c value_range.c
  convert.c figure.c fit.c shades.c survey.c survey_outline.c)
