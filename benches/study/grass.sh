#!/bin/sh
# The study of compare.py in GRASS. It runs in a temporary project that has the heights' system.
set -e
export GRASS_VERBOSE=0 GRASS_OVERWRITE=1
memory=8000

r.external input=dem.tif output=dem
g.region raster=dem
for layer in landcover people; do
    r.import input=$layer.tif output=$layer extent=region resolution=region memory=$memory
done
v.import input=roads.shp output=roads
v.import input=rivers.gpkg output=rivers
v.import input=clinics.gpkg output=clinics
v.import input=districts.shp output=districts snap=0.001
v.to.rast -d input=roads output=roads use=attr attribute_column=kind memory=$memory
v.to.rast -d input=rivers output=rivers use=val memory=$memory
v.to.rast input=clinics output=clinics use=cat memory=$memory
v.to.rast input=districts output=districts use=cat memory=$memory

# r.walk cannot apply slopes to some classes only. Here it gets each class's seconds per metre as
# friction, and adds its own times for climbing.
r.mapcalc "class = if(isnull(roads), if(isnull(rivers), landcover, null()), roads)"
awk -F, 'NR > 1 { print $1 ":" $1 ":" 3.6 / $2 }' speeds.csv | r.recode input=class output=pace rules=-
r.walk elevation=dem friction=pace start_raster=clinics walk_coeff=0,6,1.9998,-1.9998 \
    output=seconds nearest=nearest memory=$memory
r.mapcalc <<END
minutes = seconds / 60
band = if(seconds <= 1800, 1, if(seconds <= 3600, 2, if(seconds <= 7200, 3, null())))
catchment = int(nearest)
END

r.out.gdal -c input=minutes output=grass-minutes.tif createopt=COMPRESS=DEFLATE,TILED=YES,ZLEVEL=1
for layer in band catchment; do
    r.to.vect -v -t input=$layer output=$layer type=area
    v.out.ogr -m input=$layer output=grass-$layer.gpkg format=GPKG
done
r.mapcalc "group = (if(isnull(catchment), 0, catchment) * 1000 + if(isnull(districts), 0, districts)) * 4 + if(isnull(band), 0, band)"
r.univar -t map=people zones=group output=grass-coverage.csv separator=comma
g.region rows=1600 cols=1600
r.out.png input=band output=grass-map.png
