"""What the table formats share. A table becomes a dataset in these steps:

lines       split lines of text into cells, and parse those, with `numerals` for the numbers
layout      find the header, and pass over titles
table       the parsed cells of a table of any format
roles       decide which columns hold the features, labels, groups and weights
columns     make the dataset of the features, which `labels` annotates
"""
