"""The study's report: the paper's figures and table, and the findings of this run."""
