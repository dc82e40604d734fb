target_sources(spherule_cli PRIVATE
  command.c file_name.c frame.c job.c outputs.c report.c run.c sequence.c slice.c solo.c tally.c
  video.c)
