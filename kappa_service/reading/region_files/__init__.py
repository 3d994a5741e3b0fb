"""Formats that hold only regions. The regions in annotation tools' exports are read in `tools`."""

from kappa_service.reading.region_files import brat, coco, conll, cvat, label_maps, sheet

FORMAT_READERS = [brat.READER, cvat.READER, coco.READER, label_maps.READER, conll.READER]
SHEET_READER = sheet.READER  # also asked where no reader recognises a file of regions
