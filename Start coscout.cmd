@echo off
rem Double-click this on Windows. It installs coscout with uv, and opens the app.
setlocal
title coscout
pushd "%~dp0"
set "PATH=%PATH%;%USERPROFILE%\.local\bin"
rem Hospital networks inspect TLS.
set UV_SYSTEM_CERTS=1
rem UTF-8, for a user's folder with an accent in its name.
chcp 65001 >nul

if not exist pyproject.toml (
  echo Unpack the whole folder first: right-click the zip file, and choose Extract All.
  goto failed
)
uv --version >nul 2>&1
if not errorlevel 1 goto install
set /p "answer=coscout is installed by uv, a free program from astral.sh. Download uv now? [y/n] "
if /i not "%answer:~0,1%"=="y" exit /b 1
powershell -NoProfile -ExecutionPolicy Bypass -Command "irm https://astral.sh/uv/install.ps1 | iex"

:install
echo Starting coscout. The first time, it downloads about 250 MB.
uv tool install -p ">=3.11,<3.15" -c constraints.txt --editable . --offline 2>nul
if errorlevel 1 uv tool install -p ">=3.11,<3.15" -c constraints.txt --editable .
if errorlevel 1 (
  echo coscout could not be installed. docs\install.md says what to try.
  goto failed
)
for /f "delims=" %%F in ('uv tool dir --bin') do set "commands=%%F"
"%commands%\coscout.exe" open %*
if not errorlevel 1 exit /b 0

:failed
pause
exit /b 1
