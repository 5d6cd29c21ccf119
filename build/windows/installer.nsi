; Installs the desktop app for the current user, with no administrator's rights.
; makensis needs -DVERSION, -DPROGRAM and -DOUTPUT; goreleaser.yaml gives them.
Unicode true
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include MUI2.nsh
!define EXE "$INSTDIR\meetclub-desktop.exe"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\MeetClub"
!define LINKS "Software\Classes\meetclub"
!define MUI_ICON "icon.ico"
!define MUI_UNICON "icon.ico"
!define MUI_FINISHPAGE_RUN "${EXE}"

!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE SimpChinese
!insertmacro MUI_LANGUAGE English
LangString Product ${LANG_SIMPCHINESE} "会议俱乐部"
LangString Product ${LANG_ENGLISH} "MeetClub"

Name "$(Product)"
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\MeetClub"
InstallDirRegKey HKCU "${UNINSTALL}" InstallLocation

Section
  SetOutPath "$INSTDIR\third-party"
  File "..\notices\*"
  SetOutPath "$INSTDIR"
  File /oname=meetclub-desktop.exe "${PROGRAM}"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\$(Product).lnk" "${EXE}"

  WriteRegStr HKCU "${LINKS}" "" "URL:MeetClub"
  WriteRegStr HKCU "${LINKS}" "URL Protocol" ""
  WriteRegStr HKCU "${LINKS}\shell\open\command" "" '"${EXE}" "%1"'

  WriteRegStr HKCU "${UNINSTALL}" DisplayName "$(Product)"
  WriteRegStr HKCU "${UNINSTALL}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL}" DisplayIcon "${EXE}"
  WriteRegStr HKCU "${UNINSTALL}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
SectionEnd

; Settings, a hosted server's data and recordings stay.
Section Uninstall
  Delete "${EXE}"
  Delete "$INSTDIR\uninstall.exe"
  Delete "$INSTDIR\third-party\*"
  RMDir "$INSTDIR\third-party"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\$(Product).lnk"
  DeleteRegKey HKCU "${LINKS}"
  DeleteRegKey HKCU "${UNINSTALL}"
SectionEnd
