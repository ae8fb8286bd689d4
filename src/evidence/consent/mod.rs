//! Whether the user's words or answer grant something.
