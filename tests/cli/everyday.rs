//! Everyday policies, the packs and the cookbook.
