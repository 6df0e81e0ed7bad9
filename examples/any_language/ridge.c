/* Ridge regression behind theoremcheck's protocol, with nothing but the C library.
 *
 *   cc -O2 -o ridge ridge.c
 *   theoremcheck verify --command ./ridge --as ridge --loss sum
 *
 * A real program would use a JSON library. Here the arguments are always [X, y, penalty].
 */
#define _POSIX_C_SOURCE 200809L
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads the numbers of the arguments in order, and counts those in the first row of X. */
static size_t read_numbers(char *text, double *numbers, size_t *d) {
  size_t count = 0;
  for (int depth = 0;;) {
    if (*text == '[') depth++;
    if (*text == ']' && *d == 0) *d = count;
    if (*text == ']' && --depth == 0) return count;
    if (strchr("-0123456789", *text)) numbers[count++] = strtod(text, &text);
    else text++;
  }
}

/* Solves (X'X + penalty I) w = X'y by elimination. Row i of A ends with its right-hand side. */
static void ridge(size_t n, size_t d, double X[n][d], double *y, double penalty, double *w) {
  double(*A)[d + 1] = calloc(d, sizeof *A);
  for (size_t i = 0; i < d; i++) {
    A[i][i] = penalty;
    for (size_t row = 0; row < n; row++) {
      for (size_t j = 0; j < d; j++) A[i][j] += X[row][i] * X[row][j];
      A[i][d] += X[row][i] * y[row];
    }
  }
  for (size_t i = 0; i < d; i++)
    for (size_t below = i + 1; below < d; below++) {
      double factor = A[below][i] / A[i][i];
      for (size_t j = i; j <= d; j++) A[below][j] -= factor * A[i][j];
    }
  for (size_t i = d; i-- > 0;) {
    w[i] = A[i][d];
    for (size_t j = i + 1; j < d; j++) w[i] -= A[i][j] * w[j];
    w[i] /= A[i][i];
  }
  free(A);
}

int main(void) {
  char *line = NULL;
  size_t room = 0;
  while (getline(&line, &room, stdin) > 0) {
    double *numbers = malloc(strlen(line) * sizeof *numbers);
    size_t d = 0, count = read_numbers(strchr(strstr(line, "\"args\""), '['), numbers, &d);
    size_t n = (count - 1) / (d + 1);
    double w[d];
    ridge(n, d, (void *)numbers, numbers + n * d, numbers[count - 1], w);

    printf("{\"value\": [");
    for (size_t j = 0; j < d; j++) {
      if (j) printf(", ");
      if (isfinite(w[j])) printf("%.17g", w[j]); /* Seventeen digits keep every bit. */
      else printf("\"NaN\"");
    }
    printf("]}\n");
    fflush(stdout); /* Without this, the answer would wait in a buffer. */
    free(numbers);
  }
}
