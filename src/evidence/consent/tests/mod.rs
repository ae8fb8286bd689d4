mod everyday;
mod pushing;
mod sets;
