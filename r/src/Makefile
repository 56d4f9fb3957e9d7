# configure has built regwire.so. This file keeps R from compiling the sources with its own rules.
all: regwire.so

clean:
