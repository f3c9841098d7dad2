"""`hmp_argument_extractor`: hyperspherical multi-prototypes (Zhang et al., ACL 2024)."""
