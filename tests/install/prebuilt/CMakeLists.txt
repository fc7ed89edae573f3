# Stands in for the project when a wheel is tested, so that nothing is compiled again.
cmake_minimum_required(VERSION 3.25)
project(prebuilt NONE)
include(../../../cmake/wheel.cmake)
isobit_fill_wheel(${BUILD})
