# `make release` runs this, after building the console.
version: 2
project_name: meetclub
dist: build/dist

snapshot:
  version_template: "{{ incpatch .Version }}-dev.{{ .ShortCommit }}"

before:
  hooks:
    - build/scripts/notices {{ .Version }}

builds:
  - id: server
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: &flags [-trimpath, -gcflags=all=-dwarf=false] # as in the Makefile, so that they share compiled packages
    ldflags: ["-s -w -X meetclub/app.version={{ .Version }}"]

  - id: desktop-linux
    binary: meetclub-desktop
    env: [CGO_ENABLED=1] # for WebKitGTK, so it does not cross-compile
    goos: [linux]
    goarch: [amd64]
    tags: [desktop, production, webkit2_41]
    flags: *flags
    ldflags: ["-s -w -X meetclub/app.version={{ .Version }}"]

  - id: desktop-windows
    binary: meetclub-desktop
    env: [CGO_ENABLED=0]
    goos: [windows]
    goarch: [amd64]
    tags: [desktop, production, wv2runtime.browser]
    flags: *flags
    ldflags: ["-s -w -H windowsgui -X meetclub/app.version={{ .Version }}"]
    hooks:
      pre: go run github.com/tc-hib/go-winres@v0.3.3 make --in build/windows/winres.json --arch amd64 --out app/desktop/icon --product-version {{ .RawVersion }} --file-version {{ .RawVersion }}
      post:
        - rm app/desktop/icon_windows_amd64.syso # wails build makes its own
        - makensis -V2 -INPUTCHARSET UTF8 -DVERSION={{ .Version }} "-DPROGRAM={{ .Path }}" -DOUTPUT=../dist/meetclub-desktop_{{ .Version }}_windows_amd64_setup.exe build/windows/installer.nsi

archives:
  - ids: [server]
    files: [README.md, docs, { src: build/notices/*, dst: third-party, strip_parent: true }]
    format_overrides:
      - { goos: windows, formats: [zip] }

nfpms:
  - id: server
    ids: [server]
    formats: [deb, rpm]
    maintainer: MeetClub
    description: Video meetings and webinars on your own server
    section: net
    recommends: [ffmpeg]
    overrides:
      deb: { recommends: [ffmpeg, fonts-noto-cjk], dependencies: [passwd] }
      rpm: { dependencies: [/usr/sbin/useradd] }
    scripts: { postinstall: build/linux/postinstall, preremove: build/linux/preremove }
    contents:
      - { src: build/linux/meetclub.service, dst: /usr/lib/systemd/system/meetclub.service }
      # Leave this file as released. If it changes, dpkg stops each upgrade to ask an administrator who has edited it.
      - { src: build/linux/meetclub.env, dst: /etc/meetclub/meetclub.env, type: config|noreplace, file_info: { mode: 0600 } }
      - { src: docs, dst: /usr/share/doc/meetclub, type: tree }
      - { src: build/notices, dst: /usr/share/meetclub/third-party, type: tree }

  - id: desktop
    package_name: meetclub-desktop
    ids: [desktop-linux]
    formats: [deb]
    maintainer: MeetClub
    description: The MeetClub desktop app
    section: net
    dependencies: [libwebkit2gtk-4.1-0, libgtk-3-0, xdg-utils, gstreamer1.0-plugins-good]
    recommends: [fonts-noto-cjk, gstreamer1.0-libav]
    suggests: [ffmpeg]
    contents:
      - { src: build/linux/meetclub-desktop.desktop, dst: /usr/share/applications/meetclub-desktop.desktop }
      - { src: frontend/public/logo.svg, dst: /usr/share/icons/hicolor/scalable/apps/meetclub.svg }
      - { src: build/notices, dst: /usr/share/meetclub-desktop/third-party, type: tree }

checksum:
  name_template: checksums.txt
  extra_files: [{ glob: build/dist/*_setup.exe }]

changelog: { disable: true }
release: { disable: true }
