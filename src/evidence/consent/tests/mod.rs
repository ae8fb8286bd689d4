mod pushing;
mod sets;
