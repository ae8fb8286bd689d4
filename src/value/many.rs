//! The former name of [`super::list::List`].

pub type Many<T> = super::list::List<T>;
