"""Read a user's file, in three steps.

1. A format's module (`delimited`, `arff`, `c45`) reads the top of the file and gives its `Layout`.
2. `blocks` reads the rows into a `Sheet`, whose columns are still just numbers or text.
3. `labelled` judges each column's kind (`kinds`) and makes a `Dataset`; or `new_rows` takes the kinds
   from a model. Both turn cells into values with `convert`.
"""
