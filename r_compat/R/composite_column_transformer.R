# One transformer for a table's numeric columns, and another for its categories.

ColumnTransformer <- model_class(
  "ColumnTransformer",
  contains = "Composite",
  methods = list(
    initialize = function(num_cols = NULL, cat_cols = NULL, num_pipeline = NULL,
                          cat_pipeline = NULL) {
      initialize_model(.self, environment())
    },
    fit = function(df, y = NULL) {
      fit_blocks(.self, df, y)
      invisible(.self)
    },
    fit_transform = function(df, y = NULL) fit_blocks(.self, df, y),
    transform = function(df) transform_blocks(.self, df),
    .parts = function() list(num_pipeline, cat_pipeline),
    .assemble = function(parts) {
      set_fields(.self, list(num_pipeline = parts[[1]], cat_pipeline = parts[[2]]))
    }
  )
)

block_kinds <- c("num", "cat")

# A table's column names, or x1, x2, ... if it has none.
names_or_defaults <- function(source) {
  if (length(source$names)) source$names else paste0("x", seq_len(source$width))
}

# A data frame of the columns with those names.
select_columns <- function(df, wanted) {
  source <- open_table(df, "df")
  names <- names_or_defaults(source)
  positions <- .Call(core_locate_like, wanted, length(wanted), names, source$width)
  list2DF(stats::setNames(lapply(positions, source$column), wanted), source$rows)
}

# A matrix if every column holds plain numbers, and otherwise a data frame.
join_blocks <- function(blocks, rows) {
  columns <- Map(
    function(block, kind) {
      source <- open_table(block, paste0("the result of ", kind, "_pipeline"))
      if (source$rows != rows) refuse(kind, "_pipeline must return a row for each row of df")
      names <- if (length(source$names)) source$names else paste0(kind, seq_len(source$width))
      stats::setNames(lapply(seq_len(source$width), function(j) unname(source$column(j))), names)
    },
    blocks, names(blocks)
  )
  columns <- do.call(c, unname(columns))
  if (!all(vapply(columns, function(column) is.numeric(column) && !is.object(column), NA))) {
    return(list2DF(columns, rows))
  }
  cells <- as.double(unlist(columns, use.names = FALSE))
  matrix(cells, rows, length(columns), dimnames = list(NULL, names(columns)))
}

fit_blocks <- function(model, df, y) {
  lists <- list(num_cols = model$num_cols, cat_cols = model$cat_cols)
  lists <- Map(function(columns, name) as_utf8(as.character(columns), name), lists, names(lists))
  listed <- unlist(lists)
  if (!length(listed)) refuse("num_cols and cat_cols are both empty; list at least one column")
  if (anyDuplicated(listed)) {
    twice <- listed[[anyDuplicated(listed)]]
    refuse("num_cols and cat_cols list column ", quoted(twice), " more than once")
  }
  absent <- setdiff(listed, names_or_defaults(open_table(df, "df")))
  if (length(absent)) {
    refuse("df has no column ", quoted(absent[[1]]), ", which num_cols or cat_cols lists")
  }
  with_rollback(model, {
    blocks <- list()
    fitted <- list(NULL, NULL)
    for (i in which(lengths(lists) > 0)) {
      block <- select_columns(df, lists[[i]])
      step <- model$.parts()[[i]]
      if (!is.null(step)) {
        check_transformer(step, paste0(block_kinds[[i]], "_pipeline"))
        block <- fit_transformer(step, block, y)
        fitted[[i]] <- snapshot(step)
      }
      blocks[block_kinds[[i]]] <- list(block)
    }
    joined <- join_blocks(blocks, open_table(df)$rows)
    model$state <- list(parts = fitted, arrays = lists)
    joined
  })
}

transform_blocks <- function(model, df) {
  state <- fitted_state(model)
  used <- which(lengths(state$arrays) > 0)
  blocks <- lapply(used, function(i) {
    block <- select_columns(df, state$arrays[[i]])
    if (is.null(state$parts[[i]])) block else needed_method(state$parts[[i]], "transform")(block)
  })
  join_blocks(stats::setNames(blocks, block_kinds[used]), open_table(df)$rows)
}
