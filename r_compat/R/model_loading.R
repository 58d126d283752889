# Opening model files.

# The classes that a file may hold, by the name that it stores.
model_types <- function() {
  list(
    DecisionTree = DecisionTree, RandomForest = RandomForest,
    GradientBoosting = GradientBoosting, AdaBoost = AdaBoost, AdditiveBoosting = AdditiveBoosting,
    StandardScaler = StandardScaler, MinMaxScaler = MinMaxScaler,
    LabelEncoder = LabelEncoder, OneHotEncoder = OneHotEncoder,
    KNN = KNN, KMeans = KMeans, PCA = PCA,
    LinearRegression = LinearRegression, RidgeRegression = RidgeRegression,
    LogisticRegression = LogisticRegression, SoftmaxRegression = SoftmaxRegression,
    ColumnTransformer = ColumnTransformer, Pipeline = Pipeline
  )
}

load_model <- function(path_or_bytes) {
  bytes <- if (is.raw(path_or_bytes)) as.vector(path_or_bytes) else read_file(path_or_bytes)
  name <- .Call(core_stored_type, bytes)
  generator <- model_types()[[name]]
  if (is.null(generator)) {
    refuse("the model file holds a ", quoted(name), ", which this vectorforge does not have")
  }
  model <- generator$new()
  model$.restore(bytes)
  model
}

read_file <- function(path) {
  path <- native_path(path, "path_or_bytes, unless it is a raw vector,")
  if (!file.exists(path) || dir.exists(path)) refuse("there is no file ", quoted(path))
  # In full, since file() gives names such as "stdin" a meaning of their own.
  readBin(normalizePath(path), "raw", file.size(path))
}
