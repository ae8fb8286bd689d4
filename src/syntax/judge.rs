//! The judge's settings.
