"""The file readers.

`prload` picks one of `text`, `xlsx`, `arff`, `ts`, `libsvm`, `phylip`, `arrays`, `matlab` and
`native`, by `recognition`. Each has a function `read(path, options)` and lists in `OPTIONS` the
keywords that it takes. `prdatafile` reads through `recordings` and `pictures`.
"""
