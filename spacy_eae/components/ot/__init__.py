"""`ot_pruned_eae`: dependency trees pruned by optimal transport (Veyseh et al., 2022)."""
