"""The drawing kit that every puzzle shares. It names no puzzle, and none of it is public.

panel    one small titled picture; a case is a few of them, which a page can rearrange
part     something in a panel that lights up under the pointer or the keyboard's focus
ink      a colour by its role: "ink", "muted", "faint", "bad", or one of the hues
excerpt  the rows or columns that are shown when there are too many for them all
sketch   a drawing in ASCII

The same marks mean the same everywhere: a token is someone or something with a name, a ring is a
change that the answer makes, and a dashed line or a cross, in the "bad" ink, is a fault.
"""
