"""Running a pipeline over many texts: sources to workers to an output file."""
