"""New and smaller inputs for a problem of any kind, made by the grammar that is learnt for it."""
