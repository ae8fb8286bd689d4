//! HTTP GET for lookups.
