//! Where Gemini keeps its hooks.
