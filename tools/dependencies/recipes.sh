# shellcheck shell=bash
# How each of Reel's dependencies is built. All are static but FFmpeg, which the LGPL wants replaceable.
# shellcheck source=tools/dependencies/prefix.sh
source "$(dirname "${BASH_SOURCE[0]}")/prefix.sh"

# What can be left out or added. x264 puts FFmpeg, and all that links it, under the GPL.
declare -A features=([openh264]=ON [vp9]=ON [hevc]=ON [jpeg]=ON [webp]=ON [exr]=OFF [x264]=OFF)
has() { [[ ${features[$1]} == ON ]]; }

# change_features [+FEATURE | -FEATURE]...
change_features() {
  local change
  for change in "$@"; do
    [[ $change == [+-]?* && -n ${features[${change:1}]:-} ]] || return 1
    features[${change:1}]=$([[ $change == +* ]] && echo ON || echo OFF)
  done
}

ffmpeg_licence() { has x264 && echo GPL-2.0-or-later || echo LGPL-2.1-or-later; }

# In a container that is not Debian 12, the tools are installed by hand and apt is left alone.
install_tools() {
  local programs=(cmake ninja make pkg-config ccache glad glslangValidator nasm patch dpkg-source "$cxx_compiler")
  local packages=(make nasm patch dpkg-dev)
  if [[ $system == windows ]]; then
    packages+=(g++-mingw-w64-x86-64-posix)
  else
    packages+=(libva-dev libgnutls28-dev)
  fi
  if ! hash "${programs[@]}" 2>/dev/null || [[ $system == linux && ! (-d /usr/include/va && -d /usr/include/gnutls) ]]; then
    tools/setup "${packages[@]}" >&2
  fi
}

# write_licences FOLDER [+FEATURE | -FEATURE]...: after build_dependencies.
write_licences() {
  local package folder=$1
  mkdir -p "$folder"/{reel,glad}
  cp LICENSE "$folder/reel"
  cp /usr/share/common-licenses/{Apache-2.0,CC0-1.0} "$folder/glad"
  for package in "${!prefix_of[@]}"; do cp -r "${prefix_of[$package]}/licences/$package" "$folder"; done
  if [[ $system == windows ]]; then
    install -Dm644 /usr/share/doc/mingw-w64-common/copyright "$folder/mingw-w64/copyright"
  fi
  {
    sed "s|@LICENCE@|$(ffmpeg_licence)|; s|@COMMAND@|tools/sdk $system-ffmpeg${2:+ ${*:2}}|" "$recipes/notice.txt"
    for package in "${!prefix_of[@]}"; do printf '  %-18s %s\n' "$package" "$(debian_version "$package")"; done | sort
  } >"$folder/NOTICE.txt"
}

# build_dependencies [FFMPEG-OPTIONS...]: after choose_prefixes.
build_dependencies() {
  local package
  build_ffmpeg "$@"
  for package in fmtlib spdlog glm vulkan-loader highway xxhash libpng1.6 libdeflate; do
    build "$base" "$package"
  done
  ! has jpeg || build "$base" libjpeg-turbo
  ! { has jpeg || has webp; } || build "$base" lcms2
  ! has exr || build "$base" imath
  ! has exr || build "$base" openexr
}

# The options that configure Reel for these dependencies, one on each line.
reel_options() {
  printf '%s\n' "-DCMAKE_TOOLCHAIN_FILE=$top/toolchain.cmake" "-DREEL_JPEG=${features[jpeg]}" \
    "-DREEL_WEBP=${features[webp]}" "-DREEL_EXR=${features[exr]}"
}

# Only what Reel asks FFmpeg for. It decodes to prove a hardware encoder, and to join and cut files.
build_ffmpeg() {
  # shellcheck disable=SC2054
  local options=(
    --enable-zlib --enable-libopus --enable-ffnvcodec --enable-cuda --enable-nvenc
    --enable-encoder=aac,libopus,flac,pcm_s16le,ffv1,prores_ks,mpeg4,gif,png,mjpeg,exr,h264_nvenc
    --enable-decoder=aac,opus,flac,pcm_s16le,pcm_s24le,pcm_f32le,ffv1,prores,mpeg4,png,h264
    --enable-parser=aac,opus,flac,mpeg4video,png,h264
    --enable-bsf=null,extract_extradata,aac_adtstoasc,h264_metadata,h264_mp4toannexb
    --enable-muxer=mp4,mov,matroska,webm,mpegts,flv,wav --enable-demuxer=mov,matroska
    --enable-protocol=tcp,tls,file # Without `file`, it warns as it reads an MP4.
  )
  local hardware=mf
  [[ -n ${only_fetch:-} ]] || prepare_prefixes
  build "$base" zlib
  build "$base" opus
  build "$base" nv-codec-headers
  if [[ $system == windows ]]; then
    options+=(--enable-schannel --enable-mediafoundation --disable-pthreads --enable-w32threads)
  else
    hardware=vaapi
    options+=(--enable-gnutls --enable-vaapi)
  fi
  options+=("--enable-encoder=h264_$hardware")
  if has openh264; then
    build "$base" openh264
    options+=(--enable-libopenh264 --enable-encoder=libopenh264)
  fi
  if has vp9; then
    build "$base" libvpx
    options+=(--enable-libvpx --enable-{encoder,decoder}"=libvpx_vp9" --enable-parser=vp9 --enable-bsf=vp9_superframe)
    [[ $system == windows ]] || options+=(--enable-encoder=vp9_vaapi)
  fi
  if has hevc; then
    options+=("--enable-encoder=hevc_nvenc,hevc_$hardware" --enable-{decoder,parser}"=hevc"
      "--enable-bsf=hevc_metadata,hevc_mp4toannexb")
  fi
  if has webp; then
    build "$base" libwebp
    options+=(--enable-libwebp --enable-encoder=libwebp)
  fi
  if has x264; then
    build "$top" x264
    options+=(--enable-gpl --enable-libx264 "--enable-encoder=libx264,libx264rgb")
  fi
  also_depends_on="$keys $(cat "$recipes"/{*.c,*.patch})" build "$top" ffmpeg "${options[@]}" "$@"
  # shellcheck disable=SC2034
  ffmpeg_packages=("${!prefix_of[@]}")
}

recipe_ffmpeg() {
  local library options=()
  cat "$recipes"/all_*.patch | patch -p1
  if [[ $system == windows ]]; then
    options=(--enable-cross-compile --target-os=mingw32 --arch=x86_64 "--cross-prefix=$triple-")
    cat "$recipes"/windows_*.patch | patch -p1
    "$c_compiler" -O2 -c "$recipes/c_locale.c"
    link_flags+=" c_locale.o"
  else
    mkdir -p system/include
    ln -s /usr/include/{va,gnutls} system/include
    cp "$recipes/on_demand.c" .
    CFLAGS+=" -fno-optimize-sibling-calls" static_library on_demand on_demand.c
    for library in libva gnutls; do describe "$library" "-lon_demand -ldl" "-I$PWD/system/include"; done
  fi
  # The suffix, and the symbols' own version names, keep it apart from a game's own FFmpeg.
  LDFLAGS="$link_flags -L$base/lib" ./configure --prefix="$prefix" --build-suffix=-reel --enable-shared \
    --disable-{static,everything,autodetect,programs,doc,debug,avdevice,avfilter,postproc,iconv} \
    --cc="$CC" --cxx="$CXX" --pkg-config=pkg-config --pkg-config-flags=--static \
    --extra-cflags="-I$base/include" "${options[@]}" "$@" | tee configure.txt
  # It goes on without a part whose library it does not find.
  if grep WARNING configure.txt; then exit 1; fi
  # shellcheck disable=SC2016
  LD_RUN_PATH='$ORIGIN' make install VERSION_SCRIPT_POSTPROCESS_CMD='sed s/^LIB/REEL_LIB/'

  for library in libav{codec,format,util} libsw{resample,scale}; do
    grep -v '\.private:' "$prefix/lib/pkgconfig/$library-reel.pc" >"$library.pc"
    tee "$prefix/lib/pkgconfig/$library"{,-reel}.pc <"$library.pc"
  done
  rm "$prefix"/licences/ffmpeg/COPYING.*GPLv3
  [[ " $* " == *" --enable-gpl "* ]] || rm "$prefix/licences/ffmpeg/COPYING.GPLv2"
  printf '%s\n' "$@" >"$prefix/licences/ffmpeg/configuration.txt"
}

recipe_openh264() {
  make install-static ${triple:+OS=mingw_nt ARCH=x86_64} "PREFIX=$prefix" "CC=$CC" "CXX=$CXX" "AR=$AR"
}

recipe_libvpx() {
  CROSS=${triple:+$triple-} ./configure --prefix="$prefix" ${triple:+--target=x86_64-win64-gcc} --enable-pic \
    --enable-vp9-highbitdepth --disable-{vp8,examples,tools,docs,unit-tests,webm-io,libyuv,dependency-tracking}
  make install
}

recipe_x264() {
  ./configure --prefix="$prefix" ${triple:+--host=$triple --cross-prefix=$triple-} --enable-static --enable-pic \
    --disable-{cli,opencl}
  make install-lib-static
}

recipe_opus() {
  CFLAGS="-O2 $CFLAGS" ./configure --prefix="$prefix" ${triple:+--host=$triple} \
    --disable-{shared,doc,extra-programs,maintainer-mode,dependency-tracking}
  make install
  # Its stack protector needs a library of its own with MinGW.
  [[ $system == linux ]] || sed -i 's/^Libs.private:/& -lssp/' "$prefix/lib/pkgconfig/opus.pc"
}

recipe_nv-codec-headers() { make install "PREFIX=$prefix"; }

recipe_zlib() {
  static_library z adler32.c {,un}compr*.c crc32.c deflate.c inf*.c trees.c zutil.c
  headers . zlib.h zconf.h
  describe zlib -lz
}

recipe_libpng1.6() {
  cp scripts/pnglibconf.h.prebuilt pnglibconf.h
  rm pngtest.c
  CFLAGS+=" -DPNG_ARM_NEON_OPT=0" static_library png png*.c
  headers . png.h pngconf.h pnglibconf.h
  describe libpng "-lpng -lz"
}

recipe_libdeflate() {
  static_library deflate lib/*.c lib/*/*.c
  headers . libdeflate.h
  describe libdeflate -ldeflate
}

recipe_libjpeg-turbo() { with_cmake -DENABLE_SHARED=OFF -DWITH_TURBOJPEG=OFF -DREQUIRE_SIMD=ON; }

recipe_lcms2() {
  headers . include/*.h
  static_library lcms2 src/*.c
  describe lcms2 -llcms2
}

recipe_libwebp() {
  local name
  static_library webp src/{dec,demux,dsp,enc,mux,utils}/*.c sharpyuv/*.c
  headers webp src/webp/*.h
  for name in libwebp{,mux,demux}; do describe "$name" "-lwebp -lm"; done
}

recipe_imath() { with_cmake -DIMATH_INSTALL_PKG_CONFIG=ON; }

recipe_openexr() { with_cmake -DOPENEXR_{BUILD_TOOLS,INSTALL_TOOLS,INSTALL_EXAMPLES}=OFF -DOPENEXR_INSTALL_PKG_CONFIG=ON; }

recipe_fmtlib() { with_cmake -DFMT_DOC=OFF -DFMT_TEST=OFF; }

recipe_spdlog() {
  headers . include/spdlog
  describe spdlog
}

recipe_glm() {
  headers . glm
  mkdir -p "$prefix/lib/cmake/glm"
  printf '%s\n' "add_library(glm::glm INTERFACE IMPORTED)" \
    "target_include_directories(glm::glm INTERFACE \"$prefix/include\")" >"$prefix/lib/cmake/glm/glmConfig.cmake"
}

# Debian has Vulkan's headers in this package. Nothing of the loader is built.
recipe_vulkan-loader() { headers . vulkan-headers/include/*; }

recipe_highway() {
  rm hwy/*_test.cc
  headers . hwy
  static_library hwy hwy/*.cc
  describe libhwy -lhwy -DHWY_STATIC_DEFINE
}

recipe_xxhash() {
  local parts=(xxhash)
  [[ $system == windows ]] || parts+=(xxh_x86dispatch) # It chooses AVX2 as it runs.
  static_library xxhash "${parts[@]/%/.c}"
  headers . "${parts[@]/%/.h}"
  describe libxxhash -lxxhash
}
