/* Included by targetver.h. It names versions of Windows, which mean nothing here. */
