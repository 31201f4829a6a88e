# packaging/dist sets the variables, and runs nfpm in a tree that packaging/stage laid out.
name: deskhand
version: ${APP_VERSION}
arch: ${APP_ARCH}
section: utils
maintainer: The Deskhand authors
license: MIT
description: |
  Let AI agents act on your desktop, as far as you allow
  A tray app through which agents run programs, handle apps and files, open
  web pages and send notifications. It shows and records all that they do.

contents:
  - src: bin/
    dst: /usr/bin/
  # With a slash at the end of dst, nfpm would drop the folders below.
  - src: share/
    dst: /usr/share
  - dst: /usr/share/doc/deskhand
    type: dir
  # Debian's zsh does not look in site-functions under /usr/share.
  - src: _deskhand
    dst: /usr/share/zsh/vendor-completions/_deskhand
    packager: deb
  - src: _deskhand
    dst: /usr/share/zsh/site-functions/_deskhand
    packager: rpm

# The tray app links to libGL and libX11, and its window loads the other X libraries by name.
overrides:
  deb:
    depends:
      - libc6 (>= ${APP_GLIBC})
      - libgl1
      - libx11-6
      - libxcursor1
      - libxi6
      - libxinerama1
      - libxrandr2
      - libxrender1
      - libxxf86vm1
      - xdg-utils
    recommends:
      - default-dbus-session-bus | dbus-session-bus
    suggests:
      - fonts-noto-cjk
      - gnome-shell-extension-appindicator
  # By library, since Fedora and openSUSE name the packages differently.
  rpm:
    depends:
      - libc.so.6(GLIBC_${APP_GLIBC})(64bit)
      - libGL.so.1()(64bit)
      - libX11.so.6()(64bit)
      - libXcursor.so.1()(64bit)
      - libXi.so.6()(64bit)
      - libXinerama.so.1()(64bit)
      - libXrandr.so.2()(64bit)
      - libXrender.so.1()(64bit)
      - libXxf86vm.so.1()(64bit)
      - xdg-utils
