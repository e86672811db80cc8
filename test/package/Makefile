# Builds the main.c and the kernels of the current folder through pkg-config.
OFFZE := $(shell pkg-config --variable=offze offze)
CFLAGS += $(shell pkg-config --cflags offze)

all: shared static

%.offze.h: %.cl
	$(OFFZE) compile $< --header $@

main.o: $(patsubst %.cl,%.offze.h,$(wildcard *.cl))

shared: main.o
	$(CC) $< -o $@ $(shell pkg-config --libs offze) -lm

# -loffze would take the shared library, since both are there.
static: main.o
	$(CC) $< -o $@ $(subst -loffze,-l:liboffze.a,$(shell pkg-config --static --libs offze)) -lm
