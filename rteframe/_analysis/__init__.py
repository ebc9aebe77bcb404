"""Working out results from stored runs: rankings, suites, comparisons and errors. Nothing here lays them out."""
