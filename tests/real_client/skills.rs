//! A skill's inline commands.
