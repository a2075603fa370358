// The host side of ptx_define.vcxproj.
extern "C" int puts(const char*);

int main() { puts(kflags::kShadows ? "shade.ptx has shadows" : "shade.ptx has no shadows"); }
