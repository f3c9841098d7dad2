"""The steps of project.yml and the Makefile."""
