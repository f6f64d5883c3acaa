// printf with OpenCL's vector formats, over the C library's.
//
// The resolver widens each argument, or each element of one, to a 64-bit word: a floating-point
// number as a double. The format is read at run time, so it need not be a constant.

void flockfile(File *);
void funlockfile(File *);
int fputc(int, File *);
int snprintf(char *, ulong, constant char *, ...);
int fprintf_with(File *, char *format, ...) __asm__("fprintf");

enum { MAX_CONVERSION_BYTES = 64, MAX_NUMBER_BYTES = 24 };

typedef struct {
  // The C library's spelling, for one element.
  char text[MAX_CONVERSION_BYTES];
  int elements;
  // Of an integer.
  int bits;
  char specifier;
} Conversion;

typedef struct {
  ulong *next, *end;
} Words;

static bool is_one_of(char c, constant char *set) {
  while (*set != 0 && *set != c) {
    set++;
  }
  return *set != 0;
}

// Reads what follows a `%`. Gives the rest of the format, or null if the conversion is not valid.
static char *read_conversion(char *format, Conversion *conversion, Words *words) {
  char *text = conversion->text;
  int length = 0;
  text[length++] = '%';
  for (; is_one_of(*format, "-+ #.*0123456789"); format++) {
    if (length > MAX_CONVERSION_BYTES - MAX_NUMBER_BYTES) {
      return 0;
    } else if (*format != '*') {
      text[length++] = *format;
    } else if (words->next == words->end) {
      return 0;
    } else {
      int number = (int)*words->next++;
      bool is_negative_precision = number < 0 && text[length - 1] == '.';
      length += is_negative_precision ? -1 : snprintf(text + length, MAX_NUMBER_BYTES, "%d", number);
    }
  }
  conversion->elements = 1;
  if (*format == 'v') {
    conversion->elements = 0;
    for (format++; is_one_of(*format, "0123456789") && conversion->elements <= 16; format++) {
      conversion->elements = conversion->elements * 10 + (*format - '0');
    }
  }
  conversion->bits = 32;
  for (; is_one_of(*format, "hlzjt"); format++) {
    bool is_hl = *format == 'l' && conversion->bits == 16;
    conversion->bits = *format == 'h' ? (conversion->bits == 16 ? 8 : 16) : is_hl ? 32 : 64;
  }
  conversion->specifier = *format;
  if (is_one_of(*format, "diouxX")) {
    text[length++] = 'l';
  } else if (!is_one_of(*format, "aAeEfFgGcsp")) {
    return 0;
  }
  text[length++] = *format;
  text[length] = 0;
  return conversion->elements <= words->end - words->next ? format + 1 : 0;
}

static void print_element(Conversion *conversion, ulong word) {
  int unused_bits = 64 - conversion->bits;
  if (is_one_of(conversion->specifier, "aAeEfFgG")) {
    fprintf_with(stdout, conversion->text, AS(double, word));
  } else if (is_one_of(conversion->specifier, "di")) {
    fprintf_with(stdout, conversion->text, (long)(word << unused_bits) >> unused_bits);
  } else if (is_one_of(conversion->specifier, "ouxX")) {
    fprintf_with(stdout, conversion->text, word << unused_bits >> unused_bits);
  } else if (conversion->specifier == 'c') {
    fprintf_with(stdout, conversion->text, (int)word);
  } else {
    fprintf_with(stdout, conversion->text, (void *)word);
  }
}

// Gives 0, or -1 where it stopped at a conversion that is not valid or has no argument.
COLD_ROUTINE int __ncpu_printf(void *text, void *arguments, int count) {
  char *format = text;
  Words words = {arguments, (ulong *)arguments + count};
  // The output of one call stays in one piece.
  flockfile(stdout);
  while (format != 0 && *format != 0) {
    if (format[0] != '%' || format[1] == '%') {
      fputc(*format, stdout);
      format += *format == '%' ? 2 : 1;
      continue;
    }
    Conversion conversion;
    format = read_conversion(format + 1, &conversion, &words);
    for (int element = 0; format != 0 && element < conversion.elements; element++) {
      if (element > 0) {
        fputc(',', stdout);
      }
      print_element(&conversion, *words.next++);
    }
  }
  funlockfile(stdout);
  return format == 0 ? -1 : 0;
}
