/* Uses temporary files and shared memory as courses' programs do, and names what failed. */
#include <fcntl.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

#define EXPECT(condition) (void)((condition) || wprintf(L"%s\n", #condition))

int main(void) {
    char file[] = "/tmp/fileXXXXXX", folder[] = "/var/tmp/folderXXXXXX";
    EXPECT(tmpfile());
    EXPECT(mkstemp(file) >= 0 && fopen(file, "r"));
    EXPECT(mkdtemp(folder) == folder && rmdir(folder) == 0);
    EXPECT(rename(file, "/tmp/moved") == 0 && truncate("/tmp/moved", 3) == 0);
    EXPECT(shm_open("/shared", O_RDWR | O_CREAT, 0600) >= 0 && shm_unlink("/shared") == 0);
    EXPECT(setlocale(LC_ALL, "de_DE.utf8") && setlocale(LC_ALL, "en_US.UTF-8"));
    EXPECT(setlocale(LC_ALL, ""));
    wprintf(L"\u2660");
    return 0;
}
