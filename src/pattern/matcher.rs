//! A pattern bound to an action.
