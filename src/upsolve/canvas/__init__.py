"""The drawing pieces that every puzzle shares. None of them is public.

panel    one small titled picture; a case is a few of them, which a page can rearrange
part     something in a panel that lights up under the pointer, or by a page's arrow keys
ink      a colour by its role: "ink", "muted", "faint", "bad", or one of the hues
excerpt  the rows or columns that are shown when there are too many for them all
sketch   a drawing in ASCII

Marks have one meaning in every picture. A token is something with a name, and a ring is a change
that the answer makes. A dashed line or a cross in the "bad" ink is a fault.
"""
