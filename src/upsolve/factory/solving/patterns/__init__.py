"""Branch and bound on patterns, for a few giants among components with few imbalances.

class      the components with the same p - q
pattern    how many members of each class a minimal group has
giant      a component that is far longer than the rest; it is a class of its own
host       the group that holds a giant; it may have any numbers of members, so it needs no pattern
outline    how many groups have each pattern, and how many members of each class each host has

Column generation is slow when groups have many members, and its bound is weak when they are few,
since it may use a fraction of a large group. So this method branches on the outline. Once that is
whole, little is left to decide: which members of a class go to which group.

Start reading at branching.py.
"""
