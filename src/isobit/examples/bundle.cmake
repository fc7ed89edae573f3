# Writes bundle.cpp, which holds the files `names` of `folder`.
foreach(name ${names})
  file(READ ${folder}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND entries "    {\"${name}\", \"${bytes}\"sv},\n")
endforeach()
file(WRITE bundle.cpp "#include \"isobit/examples/bundle.hpp\"

std::span<const isobit::BundledFile> isobit::bundled_files() {
  using namespace std::string_view_literals;
  static constexpr BundledFile kFiles[] = {\n${entries}  };
  return kFiles;
}
")
