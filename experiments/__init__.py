"""The papers' experiments, as `project.yml` runs them. See docs/experiments.md."""
