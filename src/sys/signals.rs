//! The ends that no panic hook sees.
