"""The recipe of the small pipeline, which learns from the base one."""
