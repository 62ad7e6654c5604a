@echo off
rem Double-click this to play Voice Oink.
setlocal
title Voice Oink
pushd "%~dp0"

if not exist scripts\play.py (
    echo Unpack the ZIP first: right-click it and choose Extract All. Then open this file there.
    goto stopped
)

for %%P in ("py -3.13" "py -3.12" "py -3.11" "py -3" "python" "python3") do (
    %%~P -c "import sys; sys.exit(sys.version_info < (3, 11) or sys.maxsize < 2**32)" >nul 2>nul && (
        set "OINK_PYTHON=%%~P"
        goto play
    )
)

echo Voice Oink needs the 64-bit Python 3.11 or later, which is free.
echo Get it from https://www.python.org/downloads/ and then double-click this file again.
goto stopped

:play
%OINK_PYTHON% scripts\play.py table && exit /b 0

:stopped
pause
exit /b 2
