# Calls one R function for theoremcheck. r_values.py describes what crosses the two pipes.
# All of this lives apart from the global environment, which belongs to the user's code.
local(envir = new.env(parent = baseenv()), {
  pipes <- commandArgs(trailingOnly = TRUE)
  requests <- file(pipes[1], "rb", raw = TRUE)
  replies <- file(pipes[2], "wb", raw = TRUE)
  missing_text <- "\001NA"
  members <- c(pvalue = "p.value", confidence_interval = "conf.int")
  options(device = function(...) grDevices::pdf(NULL))

  read_texts <- function(count) {
    texts <- readBin(requests, "character", count)
    Encoding(texts) <- "UTF-8"
    replace(texts, texts == missing_text, NA)
  }

  read_value <- function() {
    head <- readBin(requests, "integer", 4L)
    if (length(head) < 4L) quit("no")
    count <- head[2L]
    shape <- if (head[3L]) readBin(requests, "integer", head[3L])
    value <- switch(head[1L] + 1L,
      NULL,
      readBin(requests, "double", count),
      readBin(requests, "integer", count),
      readBin(requests, "logical", count),
      read_texts(count),
      lapply(seq_len(count), function(i) read_value()),
      lapply(seq_len(count), function(i) read_value()),
      {
        codes <- read_value()
        levels <- read_value()
        factor(codes, seq_along(levels), levels)
      },
      NULL,
      unserialize(readBin(requests, "raw", count))
    )
    if (head[3L]) dim(value) <- shape
    if (head[4L]) names(value) <- read_texts(head[4L])
    if (head[1L] == 6L) list2DF(value) else value
  }

  texts_as_bytes <- function(texts) {
    if (!length(texts)) return(NULL)
    bytes <- writeBin(enc2utf8(replace(texts, is.na(texts), missing_text)), raw(), useBytes = TRUE)
    c(writeBin(length(bytes), raw()), bytes)
  }

  as_bytes <- function(value) {
    if (isS4(value) && inherits(value, "Matrix")) value <- as.matrix(value)
    if (inherits(value, c("Date", "POSIXt"))) value <- format(value)
    if (is.raw(value)) return(c(writeBin(c(9L, length(value), 0L, 0L), raw()), value))
    if (is.factor(value)) {
      parts <- c(as_bytes(as.integer(value)), as_bytes(levels(value)))
      return(c(writeBin(c(7L, 2L, 0L, 0L), raw()), parts))
    }
    type <- match(typeof(value), c("NULL", "double", "integer", "logical", "character", "list"), 9L)
    if (is.data.frame(value)) type <- 7L
    if (type == 9L) value <- class(value)[1L]
    shape <- if (type < 6L) dim(value)
    labels <- names(value)
    attributes(value) <- NULL
    entries <- if (type %in% 6:7) {
      unlist(lapply(value, as_bytes))
    } else if (is.character(value)) {
      texts_as_bytes(value)
    } else if (type > 1L) {
      writeBin(value, raw())
    }
    head <- c(type - 1L, length(value), length(shape), length(labels), shape)
    c(writeBin(head, raw()), entries, texts_as_bytes(labels))
  }

  # An empty reply says that it is still at work.
  send <- function(bytes = raw()) {
    writeBin(c(writeBin(length(bytes), raw()), bytes), replies)
    flush(replies)
  }

  # A reply is a value, the warnings, and an error. After an error, the value says how far it got.
  done <- 0L
  answer <- function(expression) {
    warned <- character()
    hear <- function(warning) {
      if (length(warned) < 20L) warned <<- union(warned, conditionMessage(warning))
      tryInvokeRestart("muffleWarning")
    }
    send(tryCatch(
      {
        value <- withCallingHandlers(expression, warning = hear)
        as_bytes(list(value, warned, NULL))
      },
      error = function(error) as_bytes(list(done, warned, conditionMessage(error)))
    ))
  }

  load_subject <- function(code, name) {
    eval(parse(text = code, keep.source = FALSE, encoding = "UTF-8"), globalenv())
    if (grepl("::", name, fixed = TRUE)) return(eval(str2lang(name)))
    defined <- Filter(is.function, as.list(globalenv()))
    if (is.null(defined[[name]])) {
      stop("there is no function ", name, ". Its functions are: ", toString(sort(names(defined))))
    }
    defined[[name]]
  }

  # For each parameter: its default if that is a number, NULL if it has another, or "required".
  parameters_of <- function(f) {
    code <- paste(deparse(body(f)), collapse = "")
    defaults <- as.list(formals(args(f)))
    Map(function(name, default) {
      optional <- grepl(paste0("missing(", name, ")"), code, fixed = TRUE)
      if (identical(default, quote(expr = )) && !optional) "required" else if (is.numeric(default)) default
    }, names(defaults), defaults)
  }

  # The arguments go by name, so that deparse(substitute(x)) does not spell out the data.
  call_with <- function(arguments, keywords, member) {
    given <- c(arguments, keywords)
    symbols <- sprintf("x%d", seq_along(given))
    call <- as.call(c(subject, `names<-`(lapply(symbols, as.name), names(given))))
    value <- eval(call, `names<-`(given, symbols), globalenv())
    if (member == "kept") return(list(value, serialize(value, NULL, xdr = FALSE)))
    if (is.list(value) && members[member] %in% names(value)) value[[members[member]]] else value
  }

  call_many <- function(count, arguments, keywords, member) {
    values <- vector("list", count)
    last_sign <- proc.time()[[3L]]
    for (i in seq_len(count)) {
      row <- lapply(arguments, function(each) if (is.matrix(each)) each[i, ] else each[[i]])
      value <- call_with(row, keywords, member)
      values[i] <- list(if (is.list(value) && all(lengths(value) == 1L)) unlist(value) else value)
      done <<- i
      if (proc.time()[[3L]] > last_sign + 0.2) {
        send()
        last_sign <- proc.time()[[3L]]
      }
    }
    alike <- all(vapply(values, is.numeric, NA)) && all(lengths(values) == length(values[[1L]]))
    if (alike) matrix(unlist(values, use.names = FALSE), count, byrow = TRUE) else values
  }

  subject <- NULL
  repeat {
    request <- read_value()
    done <- 0L
    if (is.null(subject)) {
      answer(parameters_of(subject <- load_subject(request$code, request$name)))
      next
    }
    if (!is.null(request$seed)) set.seed(request$seed)
    answer(if (request$count) {
      call_many(request$count, request$arguments, request$keywords, request$member)
    } else {
      call_with(request$arguments, request$keywords, request$member)
    })
  }
})
