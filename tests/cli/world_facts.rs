//! Programs, git, processes and Orca.
