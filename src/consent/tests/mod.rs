mod everyday;
mod lines;
mod pushing;
mod sets;
